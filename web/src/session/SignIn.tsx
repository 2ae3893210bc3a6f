import { Button, Center, Paper, PasswordInput, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api } from "@/api/client";
import { t } from "@/i18n";
import { Logo } from "@/ui/Logo";

import { isKeyShaped, keyInLink, storeKey } from "./key";

/** `refusal` says why the key that was stored no longer works. */
export function SignIn({ refusal }: { refusal?: string }) {
  const [pasted, setPasted] = useState("");
  const signingIn = useMutation({
    async mutationFn() {
      const key = keyInLink(pasted.trim()) ?? pasted.trim();
      if (!isKeyShaped(key)) throw new Error(t("That doesn't look like a key. Copy it again."));
      await api.GET("/api/me", { headers: { Authorization: `Bearer ${key}` } });
      storeKey(key);
    },
    meta: { showsError: true },
  });
  useDocumentTitle(`${t("Sign in")} · Stepwell`);

  return (
    <Center component="main" mih="100dvh" p="md" bg="var(--surface)">
      <Stack w="100%" maw={400} align="center" gap="xl">
        <Logo size={38} />
        <Paper
          component="form"
          withBorder
          p="xl"
          w="100%"
          onSubmit={(event) => {
            event.preventDefault();
            signingIn.mutate();
          }}
        >
          <Stack>
            <Title order={1} fz="xl">
              {t("Sign in")}
            </Title>
            <PasswordInput
              label={t("API key or sign-in link")}
              autoFocus
              autoComplete="current-password"
              value={pasted}
              onChange={(event) => setPasted(event.currentTarget.value)}
              error={signingIn.error?.message ?? (pasted ? undefined : refusal)}
            />
            <Button type="submit" loading={signingIn.isPending}>
              {t("Sign in")}
            </Button>
            <Text size="xs" c="dimmed">
              {t(
                "If you started Stepwell, open the link that it printed in your terminal. If not, ask an admin for a key.",
              )}
            </Text>
          </Stack>
        </Paper>
      </Stack>
    </Center>
  );
}
