// Prints the errors that Khronos' validator finds in a glTF file, as JSON.
import {readFileSync} from 'node:fs';
import path from 'node:path';
import validator from 'gltf-validator';

const file = process.argv[2];
const externalResourceFunction = async (uri) => new Uint8Array(readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri))));
const {issues} = await validator.validateBytes(new Uint8Array(readFileSync(file)), {externalResourceFunction});
console.log(JSON.stringify(issues.messages.filter((message) => message.severity === 0)));
