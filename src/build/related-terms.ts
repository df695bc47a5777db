/** Finds each term's nearest others in the model's own table of word vectors. `embed/related-terms.ts` reads them. */
import { DIMENSIONS } from "../embed/model-id";
import { greatestPlaces } from "../rank/greatest";
import { estimateCosines, signTable } from "../rank/signs";
import { termsOf } from "../rank/terms";

/** The vocabulary lists words by frequency, and the rarer ones are mostly names. */
const COMMON_TERMS = 5000;
const SHORTLIST = 48;
const RELATIVES = 12;
const LEAST_COSINE = 0.2;

/** Sorted lines of `term relative cosine relative cosine…`, the cosines in hundredths. */
export function tableOfRelatedTerms(vocabulary: string, wordVectors: Uint8Array): string {
  const byTerm = termVectors(vocabulary, wordVectors);
  const terms = [...byTerm.keys()];
  const vectors = centred([...byTerm.values()]);
  const all = new Uint8Array(COMMON_TERMS).fill(1);
  const signs = { embedded: all, bits: signBits(vectors.slice(0, COMMON_TERMS)) };
  const lines = vectors.map((vector, own) => {
    const relatives = greatestPlaces(estimateCosines(signs, all, signTable(vector)), SHORTLIST)
      .map((place) => ({ place, cosine: dot(vector, vectors[place]!) }))
      .filter(({ place, cosine }) => place !== own && cosine >= LEAST_COSINE)
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, RELATIVES)
      .map(({ place, cosine }) => `${terms[place]} ${Math.round(cosine * 100)}`);
    return `${terms[own]} ${relatives.join(" ")}`;
  });
  return `${lines.sort().join("\n")}\n`;
}

/** A term's vector is the mean of its words'. */
function termVectors(vocabulary: string, wordVectors: Uint8Array): Map<string, Float32Array> {
  const words = vocabulary.split("\n").flatMap((word, id) => {
    const vector = wordVectors.subarray(id * DIMENSIONS, (id + 1) * DIMENSIONS);
    return /^[a-z]{3,}$/.test(word) ? termsOf(word).map((term) => ({ term, vector })) : [];
  });
  return new Map(
    Array.from(
      Map.groupBy(words, ({ term }) => term),
      ([term, forms]) => [term, meanOf(forms.map(({ vector }) => vector))],
    ),
  );
}

/** Unit vectors, without what they all have in common. */
function centred(vectors: readonly Float32Array[]): Float32Array[] {
  const mean = meanOf(vectors);
  return vectors.map((vector) => {
    const own = vector.map((value, at) => value - mean[at]!);
    const length = Math.sqrt(dot(own, own));
    return own.map((value) => value / length);
  });
}

function meanOf(vectors: readonly ArrayLike<number>[]): Float32Array {
  const mean = new Float32Array(DIMENSIONS);
  for (const vector of vectors) {
    for (let at = 0; at < DIMENSIONS; at++) mean[at]! += vector[at]! / vectors.length;
  }
  return mean;
}

function signBits(vectors: readonly Float32Array[]): Uint8Array {
  const bits = new Uint8Array((vectors.length * DIMENSIONS) / 8);
  vectors.forEach((vector, place) =>
    vector.forEach((value, at) => {
      if (value > 0) bits[(place * DIMENSIONS + at) >> 3]! |= 1 << (at & 7);
    }),
  );
  return bits;
}

function dot(one: Float32Array, other: Float32Array): number {
  let total = 0;
  for (let at = 0; at < DIMENSIONS; at++) total += one[at]! * other[at]!;
  return total;
}
