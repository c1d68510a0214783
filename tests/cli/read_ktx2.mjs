// Prints a KTX2 file as JSON, as the ktx-parse package reads it.
import {readFileSync} from 'node:fs';
import {read} from 'ktx-parse';

const file = read(new Uint8Array(readFileSync(process.argv[2])));
const text = (value) => (typeof value === 'string' ? value : Buffer.from(value).toString().replace(/\0$/, ''));
console.log(JSON.stringify({
  format: [file.vkFormat, file.typeSize, file.supercompressionScheme],
  shape: [file.pixelWidth, file.pixelHeight, file.pixelDepth, file.layerCount, file.faceCount],
  descriptor: file.dataFormatDescriptor[0],
  settings: text(file.keyValue['probekiln.cube'] ?? ''),
  levels: file.levels.map((level) => Buffer.from(level.levelData).toString('hex')),
}));
