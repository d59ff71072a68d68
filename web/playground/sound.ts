/** A falling or rising note. */
type Note = readonly [wave: OscillatorType, firstPitch: number, lastPitch: number, seconds: number, loudness: number];

let audio: AudioContext | undefined;
// A browser allows sound only once the player has done something.
for (const type of ["pointerup", "keydown"])
  addEventListener(type, () => (audio ??= new AudioContext()), { once: true });

/** Returns a function that plays one of some sounds, from so many metres away. */
export function synthesizer<Name extends string>(sounds: Record<Name, Note>): (name: Name, metres?: number) => void {
  return (name, metres = 0) => play(sounds[name], metres);
}

function play([type, from, to, seconds, loudness]: Note, metres: number): void {
  if (audio?.state !== "running" || document.hidden || metres > 40) return;
  const note = new OscillatorNode(audio, { type });
  const volume = new GainNode(audio);
  const [start, end] = [audio.currentTime, audio.currentTime + seconds];
  note.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  volume.gain.setValueAtTime(loudness / (1 + metres / 4), start).exponentialRampToValueAtTime(0.001, end);
  note.connect(volume).connect(audio.destination);
  note.start();
  note.stop(end);
}
