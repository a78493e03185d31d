// A light page's requests to the app.

/** The server's own words for why it would not do something, and its status. */
export class Refusal extends Error {
  constructor(words, status) {
    super(words);
    this.status = status;
  }
}

export async function request(address, body, who = "1") {
  const response = await fetch(address, {
    method: "POST",
    headers: { "X-Lab": who },
    body: JSON.stringify(body),
    // A phone that slept may wake with a connection that will never answer.
    signal: AbortSignal.timeout(40000),
  });
  if (response.status >= 500) throw new TypeError("The server cannot be reached.");
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

/** The reply's last line. Any before it only say how far a job has got. */
export async function post(address, body, who) {
  return JSON.parse((await (await request(address, body, who)).text()).split("\n").pop());
}

export const wordsFor = (error) =>
  error instanceof Refusal ? error.message : "No connection. Try that again in a moment.";
