// What the user has chosen. It outlasts each bake.
export const views = ['Lit', 'Diffuse light', 'Reflections'] as const;
type View = (typeof views)[number];

export class Settings {
  view: View = 'Lit';
  roughness = 0.15; // Of every surface, in the view of reflections.
  exposure = 1;
  adapts = true; // The exposure follows the eye.
  readonly gains = new Map<string, number>();
  readonly openings = new Map<number, number>(); // By the door's node.
  orbits = false;
  lamps = true;
  shadowmask = true;
  lightmaps = true;
  balls = true;
  probes = false;
  boxes = false;

  gain(group: string): number {
    return this.gains.get(group) ?? 1;
  }

  opening(node: number): number {
    return this.openings.get(node) ?? 0;
  }
}
