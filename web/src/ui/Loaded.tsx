import { Skeleton, Stack, type StackProps } from "@mantine/core";
import type { ReactNode } from "react";

import { t } from "@/i18n";

import { Failure } from "./Failure";

interface Props<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's data, and until there is any, that it is loading or why it failed. */
export function Loaded<T>({ query, children }: Props<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  return <Loading />;
}

export function Loading(props: StackProps) {
  return (
    <Stack gap="sm" py="sm" role="status" aria-label={t("Loading")} {...props}>
      {["70%", "100%", "85%"].map((width) => (
        <Skeleton key={width} h={18} w={width} />
      ))}
    </Stack>
  );
}
