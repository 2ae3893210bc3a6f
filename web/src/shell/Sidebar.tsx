import { Box, Stack } from "@mantine/core";

import { Logo } from "@/ui/Logo";

import { AccountMenu } from "./AccountMenu";
import { ConversationList } from "./ConversationList";
import { Places } from "./Places";

export function Sidebar() {
  return (
    <Stack h="100%" gap={0}>
      <Box px="md" py={14}>
        <Logo />
      </Box>
      <Box flex={1} px="xs" pb="xs" style={{ overflowY: "auto" }}>
        <Places />
        <ConversationList />
      </Box>
      <AccountMenu />
    </Stack>
  );
}
