import { AppShell, Burger, Drawer, Group } from "@mantine/core";
import { useDisclosure, useMediaQuery } from "@mantine/hooks";
import { Suspense } from "react";
import { useLocation } from "wouter";

import { t } from "@/i18n";
import { CrashGuard } from "@/ui/CrashGuard";
import { Logo } from "@/ui/Logo";

import { Routes } from "./Routes";
import { Sidebar } from "./Sidebar";

export function Shell() {
  const [location] = useLocation();
  const wide = useMediaQuery("(min-width: 48em)", true, { getInitialValueInEffect: false });
  const [menuOpen, menu] = useDisclosure();
  return (
    <AppShell
      header={{ height: wide ? 0 : 48 }}
      navbar={{ width: wide ? 264 : 0, breakpoint: 0 }}
      transitionDuration={0}
    >
      {wide ? (
        <AppShell.Navbar bg="var(--surface)">
          <Sidebar />
        </AppShell.Navbar>
      ) : (
        <AppShell.Header>
          <Group h="100%" px="sm" gap="sm">
            <Burger size="sm" onClick={menu.open} aria-label={t("Menu")} />
            <Logo size={22} />
          </Group>
          <Drawer
            opened={menuOpen}
            onClose={menu.close}
            position="left"
            size={300}
            zIndex={150}
            withCloseButton={false}
            padding={0}
            styles={{ body: { height: "100%", background: "var(--surface)" } }}
          >
            <nav
              style={{ height: "100%" }}
              onClick={({ target }) => (target as Element).closest("a") && menu.close()}
            >
              <Sidebar />
            </nav>
          </Drawer>
        </AppShell.Header>
      )}
      <AppShell.Main h="100dvh">
        <CrashGuard key={location.split("/", 3).join("/")}>
          <Suspense>
            <Routes />
          </Suspense>
        </CrashGuard>
      </AppShell.Main>
    </AppShell>
  );
}
