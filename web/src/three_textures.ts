// The one kind of filtered texture that the package makes for three.js.
import * as THREE from 'three';

export function halfArray(texels: Uint16Array, width: number, height: number, layers: number): THREE.DataArrayTexture {
  return Object.assign(new THREE.DataArrayTexture(texels, width, height, layers), {
    type: THREE.HalfFloatType,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
    needsUpdate: true,
  });
}
