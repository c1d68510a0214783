// One bake and its level, ready to draw.
import {loadBake, type ThreeLight} from 'probekiln/three';
import * as THREE from 'three';

import type {Balls} from './balls.js';
import {Lamps, mostLamps} from './lamps.js';
import {Level} from './level.js';
import {Materials} from './materials.js';
import {Overlays} from './overlays.js';
import {type Settings, views} from './settings.js';
import {Shading} from './shading.js';
import type {Extent} from './shadows.js';
import {Sky} from './sky.js';
import {fetchSnapshot, type Snapshot} from './snapshot.js';

function measure({places}: Snapshot, level: Level): Extent {
  const reaches = places.map(({from, to}) => new THREE.Vector3(...from).distanceTo(new THREE.Vector3(...to)));
  // The last is the overview, which is about as far from the middle as the level is wide.
  const whole = reaches.pop() ?? 1, stride = reaches.sort((a, b) => a - b)[reaches.length >> 1] ?? whole / 10;
  const around = new THREE.Box3().setFromCenterAndSize(new THREE.Vector3(...places[places.length - 1].to), new THREE.Vector3().setScalar(whole / 2));
  return {bounds: level.bounds.isEmpty() ? around : level.bounds, stride};
}

export class Stage {
  readonly scene = new THREE.Scene();
  readonly extent: Extent;
  readonly notes: string[];

  private readonly lamps?: Lamps;
  private readonly shading: Shading;
  private readonly materials: Materials;
  private readonly sky: Sky;
  private readonly overlays: Overlays;

  private constructor(readonly snapshot: Snapshot, readonly light: ThreeLight, readonly level: Level, readonly balls: Balls) {
    this.notes = [...snapshot.notes];
    this.extent = measure(snapshot, level);
    if (snapshot.lamps.length > 0) this.lamps = new Lamps(snapshot, this.extent);
    if (snapshot.lamps.length > mostLamps) this.notes.push(`Only the ${mostLamps} strongest of ${snapshot.lamps.length} lamps are drawn.`);
    this.shading = new Shading(this.lamps?.uniforms, light.maskedLamps.length > 0);
    this.materials = new Materials(snapshot, this.shading);
    this.sky = new Sky(snapshot, light, this.shading.uniforms.exposure);
    this.overlays = new Overlays(snapshot, this.shading, this.extent.stride);
    level.dress(this.materials);
    if (snapshot.hasLightmaps && !level.attachLightmaps(light)) this.notes.push('The lightmaps do not fit the level. Bake it again.');
    balls.dress(this.shading);
    light.apply(this.scene.add(level.root, this.sky.mesh, this.overlays.probes, this.overlays.boxes, balls));
  }

  /** It takes the balls from the stage before it. */
  static async load(id: string, balls: Balls): Promise<Stage> {
    const snapshot = await fetchSnapshot(id);
    return new Stage(snapshot, await loadBake(snapshot.bakeUrl), await Level.parse(snapshot.geometry), balls);
  }

  /** A bare stage has no balls or overlays. */
  prepare(renderer: THREE.WebGLRenderer, eye: THREE.Vector3, settings: Settings, exposure: number, isBare = false): void {
    for (const group of this.light.groups) this.light.tint(group, settings.gain(group));
    this.light.doors.forEach(({node}, door) => this.light.open(door, settings.opening(node)));
    if (this.level.swing(this.snapshot.leaves, settings)) this.lamps?.redrawShadows();
    const {uniforms} = this.shading;
    uniforms.shownView.value = views.indexOf(settings.view);
    uniforms.shownRoughness.value = settings.roughness;
    uniforms.exposure.value = exposure;
    this.balls.visible = settings.balls && !isBare;
    this.overlays.probes.visible = settings.probes && !isBare;
    this.overlays.boxes.visible = settings.boxes && !isBare;
    this.overlays.update(eye);
    this.level.showLightmaps(settings.lightmaps);
    this.materials.update(settings);
    this.sky.update();
    this.lamps?.update(renderer, this.level.casters, eye, settings);
  }

  dispose(): void {
    for (const owned of [this.light, this.level, this.materials, this.sky, this.overlays, this.lamps]) owned?.dispose();
  }
}
