import { Button, Center } from "@mantine/core";

import { t } from "@/i18n";

interface Props {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
  label?: string;
}

export function ShowMore({ query, label = t("Show more") }: Props) {
  if (!query.hasNextPage) return null;
  return (
    <Center py="xs">
      <Button
        variant="subtle"
        size="xs"
        loading={query.isFetchingNextPage}
        onClick={() => void query.fetchNextPage()}
      >
        {label}
      </Button>
    </Center>
  );
}
