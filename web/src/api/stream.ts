import { createParser } from "eventsource-parser";

/** A response's events with their ids, as they arrived together, so that a burst is drawn once. */
export async function* batches<Event>(response: Response): AsyncGenerator<[number, Event][]> {
  const arrived: [number, Event][] = [];
  const parser = createParser({
    onEvent: ({ id, event, data }) =>
      arrived.push([Number(id), { ...JSON.parse(data), type: event } as Event]),
  });
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    parser.feed(read.value);
    if (arrived.length) yield arrived.splice(0);
  }
}
