// Prints the RGBA bytes of a KTX2 texture in hexadecimal, from the reference transcoder that three.js carries.
import {readFileSync} from 'node:fs';
import {createRequire} from 'node:module';

const folder = new URL('node_modules/three/examples/jsm/libs/basis/', import.meta.url);
// It is a classic script in a package of modules.
const source = readFileSync(new URL('basis_transcoder.js', folder), 'utf8');
const start = new Function('require', '__dirname', '__filename', `${source}; return BASIS;`)(createRequire(folder), '.', '');
const basis = await start({wasmBinary: readFileSync(new URL('basis_transcoder.wasm', folder))});
basis.initializeBasis();

const RGBA32 = 13;
const file = new basis.KTX2File(new Uint8Array(readFileSync(process.argv[2])));
const texels = new Uint8Array(file.getImageTranscodedSizeInBytes(0, 0, 0, RGBA32));
if (!file.startTranscoding() || !file.transcodeImage(texels, 0, 0, 0, RGBA32, 0, -1, -1)) throw new Error('refused');
process.stdout.write(Buffer.from(texels).toString('hex'));
