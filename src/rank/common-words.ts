import { termsOf } from "./terms";

/** Words that any request to a coding agent may hold. A small store cannot learn that they tell nothing. */
const COMMON_WORDS = `
able actually add agree ahead already always another anything app ask back bad best better bit branch
broken bug build call case change check clean code come command commit continue correct create current
default detail difference different done else error even everything example explain fail feature file find
fine first fix function generate get give go goes good great happen help hmm idea implement instead issue keep
know last like line list look main make many maybe mean might much must need never new next no not nothing
now off ok okay old once one only out over pass please point possible pr problem project push put question
ready really remove repo right run same say see seem set show simple something sound start step still stuff
support sure take tell test thank thing think time try two up update use user want way well without work
write wrong yes yet
`;

export function commonTerms(): string[] {
  return termsOf(COMMON_WORDS);
}
