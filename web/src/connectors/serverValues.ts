import type { Schemas } from "@/api/types";

import type { Server } from "./servers";

export interface Credential {
  name: string;
  value: string;
}

/** What the form holds. `credentials` is null while the stored ones are being kept. */
export interface ServerValues {
  name: string;
  transport: "http" | "stdio";
  url: string;
  command: string;
  args: string;
  credentials: Credential[] | null;
  timeout: number | string;
  shared: boolean;
}

export function valuesOf(server?: Server): ServerValues {
  const connection = server?.connection;
  const program = connection?.transport === "stdio" ? connection : undefined;
  return {
    name: server?.name ?? "",
    transport: connection?.transport ?? "http",
    url: connection?.transport === "http" ? connection.url : "",
    command: program?.command ?? "",
    args: program?.args.join("\n") ?? "",
    credentials: server?.credentials.length ? null : [],
    timeout: server?.timeout ?? 60,
    shared: server?.shared ?? false,
  };
}

export function changeOf({ transport, url, command, args, credentials, timeout }: ServerValues) {
  const lines = args.split("\n").map((line) => line.trim());
  const connection: Schemas["NewServer"]["connection"] =
    transport === "http"
      ? { transport, url: url.trim() }
      : { transport, command: command.trim(), args: lines.filter(Boolean) };
  const given = credentials?.filter(({ name, value }) => name.trim() || value);
  return {
    connection,
    credentials: given && Object.fromEntries(given.map(({ name, value }) => [name, value])),
    timeout: Number(timeout),
  };
}
