// Unpacks the trace that Python recorded.

const FULL_SCALE = 2 ** 16 - 1;

function unpacked(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Uint16Array(bytes.buffer);
}

export function readTrace({ particles, exactStarts, words }) {
  const { count, restarts } = particles;
  const roots = unpacked(particles.rootWeights);
  const quantiles = unpacked(exactStarts);
  const levels = quantiles.length / words.length;
  const parents = words.map((_, t) => particles.parents[t] && unpacked(particles.parents[t]));
  const starts = [];
  words.forEach((_, t) => {
    const before = starts[t - 1] ?? new Uint16Array(count);
    starts.push(parents[t] ? parents[t].map((parent) => before[parent]) : before.slice());
    for (const particle of restarts[t]) starts[t][particle] = t;
  });

  return {
    count, restarts,
    /** Per word, each particle's parent if they were resampled just before it. */
    parents,
    /** The particles after word `t`, longest context first. */
    at: (t) =>
      Array.from(starts[t], (start, index) => ({ index, start, weight: (roots[t * count + index] / FULL_SCALE) ** 2 }))
        .sort((a, b) => a.start - b.start || a.index - b.index),
    /** Evenly spaced quantiles of the exact distribution of the last change. */
    exactAt: (t) => quantiles.subarray(t * levels, (t + 1) * levels),
    /** Where a particle and its ancestors restarted, latest first. */
    changesOf(particle, t) {
      const changes = [];
      for (; t > 0; t--) {
        if (starts[t][particle] === t) changes.push(t);
        particle = parents[t]?.[particle] ?? particle;
      }
      return changes;
    },
  };
}
