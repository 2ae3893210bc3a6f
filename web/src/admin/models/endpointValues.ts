import type { Schemas } from "@/api/types";

import { numberOrNull, type Numeric } from "../fields";
import type { Endpoint } from "./settings";

export type EndpointValues = Omit<Endpoint, "max_output" | "source" | "has_key"> & {
  max_output: Numeric;
  key: string;
};

export const BLANK: EndpointValues = {
  name: "",
  kind: "chat",
  api: "completions",
  url: "",
  model: "",
  key: "",
  window: 128_000,
  max_output: "",
  reasoning: null,
  images: true,
  small: false,
  first_token_seconds: 120,
  stall_seconds: 30,
};

export function valuesOf(endpoint: Endpoint): EndpointValues {
  return { ...endpoint, max_output: endpoint.max_output ?? "", key: "" };
}

/** An empty key is left out, which keeps the stored one. */
export function requestOf(values: EndpointValues): Schemas["EndpointForm"] {
  const { kind, url, model, window, reasoning, images, small, first_token_seconds, stall_seconds } =
    values;
  const onlyChats = values.api === "responses" || values.api === "anthropic";
  return {
    ...{ kind, url, model, window, reasoning, images, small, first_token_seconds, stall_seconds },
    api: kind !== "chat" && onlyChats ? "completions" : values.api,
    max_output: numberOrNull(values.max_output),
    key: values.key.trim() || undefined,
  };
}
