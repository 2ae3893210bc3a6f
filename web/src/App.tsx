import { MantineProvider } from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";

import { queryClient } from "./api/cache";
import { SignedIn } from "./session/SignedIn";
import { Shell } from "./shell/Shell";
import { colours, theme } from "./ui/theme";

export function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={colours} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <Notifications position="top-right" limit={3} />
        <SignedIn>
          <ModalsProvider>
            <Shell />
          </ModalsProvider>
        </SignedIn>
      </QueryClientProvider>
    </MantineProvider>
  );
}
