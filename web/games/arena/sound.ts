/** Each is a falling or rising note: its wave, its first and last pitch, its seconds and its loudness. */
const sounds = {
  shot: ["square", 520, 70, 0.08, 0.04],
  blast: ["sawtooth", 110, 25, 0.45, 0.25],
  hit: ["sine", 1100, 1000, 0.06, 0.1],
  headshot: ["sine", 1500, 2200, 0.14, 0.12],
  hurt: ["triangle", 190, 80, 0.15, 0.2],
} as const;

let audio: AudioContext | undefined;
// A browser allows sound only once the player has done something.
for (const type of ["pointerup", "keydown"])
  addEventListener(type, () => (audio ??= new AudioContext()), { once: true });

/** Plays a sound from so many metres away. */
export function sound(name: keyof typeof sounds, metres = 0): void {
  if (audio?.state !== "running" || document.hidden || metres > 40) return;
  const [type, from, to, seconds, loudness] = sounds[name];
  const note = new OscillatorNode(audio, { type });
  const volume = new GainNode(audio);
  const [start, end] = [audio.currentTime, audio.currentTime + seconds];
  note.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  volume.gain.setValueAtTime(loudness / (1 + metres / 4), start).exponentialRampToValueAtTime(0.001, end);
  note.connect(volume).connect(audio.destination);
  note.start();
  note.stop(end);
}
