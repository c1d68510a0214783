// What the panel offers. A section is a title and a function that fills it for each bake.
import type {Eye} from './eye.js';
import {type Settings, views} from './settings.js';
import type {Pose} from './snapshot.js';
import type {Stage} from './stage.js';
import {type Binding, element, type Range, Section} from './widgets.js';

export interface Subject {
  settings: Settings;
  stage: Stage;
  eye: Eye;
  goTo(pose: Pose): void;
  bringBalls(): void;
}

function bind<Key extends keyof Settings>(settings: Settings, key: Key): Binding<Settings[Key]> {
  return {get: () => settings[key], set: (value) => (settings[key] = value)};
}

function short(value: number): string {
  return value === 0 || (value >= 1e-3 && value < 1e5) ? String(Number(value.toPrecision(3))) : value.toExponential(0);
}

function picture(section: Section, {settings}: Subject): void {
  section.choice('View', views, {get: () => views.indexOf(settings.view), set: (index) => (settings.view = views[index])});
  section.slider('Roughness', bind(settings, 'roughness'), {min: 0, max: 1, step: 0.01, text: (value) => value.toFixed(2)}, () => settings.view === 'Reflections');

  // The slider is in stops, around the last value that it did not set itself.
  const stops: Range = {min: 0, max: 0, step: 0.05, text: (value) => short(2 ** value)};
  let own = NaN;
  const get = () => {
    const value = Math.log2(settings.exposure);
    if (settings.exposure !== own) Object.assign(stops, {min: value - 6, max: value + 6, home: value});
    own = settings.exposure;
    return value;
  };
  section.slider('Exposure', {get, set: (value) => Object.assign(settings, {exposure: (own = 2 ** value), adapts: false})}, stops);
  section.check('Automatic exposure', bind(settings, 'adapts'), 'It follows the camera, but not the sliders or a new bake');
}

function camera(section: Section, {settings, stage, eye, goTo}: Subject): void {
  const {places} = stage.snapshot;
  const isAt = ({from}: Pose) => eye.pose.from.every((value, i) => value === from[i]);
  section.choice('Go to', places.map(({name}) => name), {get: () => places.findIndex(isAt), set: (index) => goTo(places[index])});
  section.choice('Dragging', ['Looks around', 'Orbits'], {get: () => Number(settings.orbits), set: (index) => (settings.orbits = index === 1)});
}

function parts(section: Section, {settings, stage, bringBalls}: Subject): void {
  section.check('Probes', bind(settings, 'probes'), 'Mirrors are reflection probes. In a grid, orange ones were moved and red ones are buried');
  section.check('Boxes', bind(settings, 'boxes'), 'Orange for reflection probes, blue for grids');
  if (stage.snapshot.lamps.length > 0) section.check('Lamps', bind(settings, 'lamps'), 'The direct light that the bake leaves to the game');
  if (stage.light.maskedLamps.length > 0) section.check('Shadowmask', bind(settings, 'shadowmask'), 'Without it, every lamp has a shadow map');
  if (stage.snapshot.hasLightmaps) section.check('Lightmaps', bind(settings, 'lightmaps'), 'Without them, probes light everything');
  section.check('Balls', bind(settings, 'balls'));
  section.button('Bring the balls here', bringBalls);
}

function lightGroups(section: Section, {settings, stage}: Subject): void {
  const range = {min: 0, max: 4, step: 0.05, home: 1, text: (value: number) => value.toFixed(2)};
  for (const group of stage.light.groups) section.slider(group, {get: () => settings.gain(group), set: (gain) => settings.gains.set(group, gain)}, range);
}

function doors(section: Section, {settings, stage}: Subject): void {
  const range = {min: 0, max: 1, step: 0.02, home: 0, text: (value: number) => value.toFixed(2)};
  for (const {name, node} of stage.light.doors) section.slider(name, {get: () => settings.opening(node), set: (opening) => settings.openings.set(node, opening)}, range);
}

function warnings(section: Section, {stage}: Subject): void {
  for (const warning of stage.snapshot.warnings) section.text(warning);
}

function matteBall(section: Section, {stage}: Subject): void {
  const at = () => stage.balls.matte.position.toArray();
  section.text(() => `Position: ${at().map((value) => value.toFixed(3)).join(' ')}`);
  section.text(() => `Irradiance from above: ${stage.light.irradiance(at(), [0, 1, 0]).map(short).join(' ')}`);
}

function help(section: Section): void {
  section.text('W, A, S, D or the arrows fly, Q and E sink and rise, and Shift hurries.');
  section.text('Drag to turn, or with the right button to slide. The wheel goes in and out.');
  section.text('Double-click a surface to orbit it.');
  section.text('Drag a ball to move it, and meanwhile turn the wheel to push or pull it.');
}

const sections = [
  {title: 'Picture', fill: picture},
  {title: 'Camera', fill: camera},
  {title: 'Show', fill: parts},
  {title: 'Light groups', fill: lightGroups},
  {title: 'Doors', fill: doors},
  {title: 'The bake’s warnings', fill: warnings, open: false},
  {title: 'The matte ball', fill: matteBall, open: false},
  {title: 'Mouse and keys', fill: help},
];

export class Panel {
  private readonly title = element('summary', {});
  private readonly sections: Section[];

  constructor(private readonly root: HTMLElement, changed: () => void) {
    this.sections = sections.map(({title, open}) => new Section(title, changed, open));
    root.append(this.title, ...this.sections.map((section) => section.root));
  }

  fill(subject: Subject): void {
    this.title.textContent = subject.stage.snapshot.name;
    this.root.hidden = false;
    this.sections.forEach((section, i) => {
      section.clear();
      sections[i].fill(section, subject);
      section.refresh();
    });
  }

  refresh(): void {
    for (const section of this.sections) section.refresh();
  }
}
