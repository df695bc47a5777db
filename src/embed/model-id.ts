export const MODEL_NAME = "Xenova/all-MiniLM-L6-v2";
export const MODEL_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";

/** Stamps stored vectors. It changes whenever the same text would get a different vector. */
export const MODEL_ID = `${MODEL_NAME}@${MODEL_REVISION.slice(0, 8)}/q8-fused`;

export const DIMENSIONS = 384;

/** The model was trained on no more. Later tokens of a text are ignored. */
export const MAX_TOKENS = 256;
