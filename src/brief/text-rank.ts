/** TF-IDF vectors of sentences, and TextRank over their cosines. */

const DAMPING = 0.85;
const ROUNDS = 12;

export interface Weighted {
  /** For each sentence, the numbers of its distinct terms. */
  terms: number[][];
  /** For each term, its inverse frequency among the sentences. */
  rarity: number[];
  /** For each sentence, its rank; the mean is about 1. */
  centrality: number[];
}

export function weigh(sentences: readonly (readonly string[])[]): Weighted {
  const numbers = new Map<string, number>();
  const sentenceCounts: number[] = [];
  const counted = sentences.map((words) => {
    const counts = new Map<number, number>();
    for (const word of words) {
      const term = numbers.get(word) ?? numbers.size;
      numbers.set(word, term);
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    for (const term of counts.keys()) sentenceCounts[term] = (sentenceCounts[term] ?? 0) + 1;
    return counts;
  });

  const rarity = sentenceCounts.map((count) => Math.log(1 + sentences.length / count));
  const terms = counted.map((counts) => [...counts.keys()]);
  const vectors = counted.map((counts) => {
    const vector = [...counts].map(([term, count]) => (1 + Math.log(count)) * rarity[term]!);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  });
  return { terms, rarity, centrality: textRank(terms, vectors, rarity.length) };
}

function textRank(terms: number[][], vectors: number[][], termCount: number): number[] {
  /** Multiplies by the matrix of cosines by way of the terms, so the cost is linear and not quadratic. */
  const spread = (values: number[]): number[] => {
    const byTerm = new Float64Array(termCount);
    for (let row = 0; row < terms.length; row++) {
      for (let at = 0; at < terms[row]!.length; at++)
        byTerm[terms[row]![at]!]! += vectors[row]![at]! * values[row]!;
    }
    return terms.map((own, row) => {
      let sum = own.length > 0 ? -values[row]! : 0;
      for (let at = 0; at < own.length; at++) sum += vectors[row]![at]! * byTerm[own[at]!]!;
      return sum;
    });
  };

  let ranks = terms.map(() => 1);
  const degrees = spread(ranks);
  for (let round = 0; round < ROUNDS; round++) {
    const shares = ranks.map((rank, row) => (degrees[row]! > 1e-6 ? rank / degrees[row]! : 0));
    ranks = spread(shares).map((received) => 1 - DAMPING + DAMPING * received);
  }
  return ranks;
}
