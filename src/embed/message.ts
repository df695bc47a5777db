/** One line of JSON over a socket, which may take and give it in pieces. */

const NEWLINE = 10;

/** Gives a function to call when the socket opens and whenever it drains. */
export function messageSender(message: unknown): (socket: Bun.Socket<unknown>) => void {
  let unsent = Buffer.from(`${JSON.stringify(message)}\n`);
  return (socket) => {
    if (unsent.length > 0) unsent = unsent.subarray(Math.max(0, socket.write(unsent)));
  };
}

/** Gives a function to call with each piece, which gives the whole line once it has come. */
export function messageReceiver(): (piece: Buffer) => string | undefined {
  const pieces: Buffer[] = [];
  return (piece) => {
    pieces.push(piece);
    return piece.at(-1) === NEWLINE ? Buffer.concat(pieces).toString() : undefined;
  };
}
