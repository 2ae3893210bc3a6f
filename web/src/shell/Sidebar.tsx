import { Box, Stack } from "@mantine/core";
import { Library, ListChecks, Settings, SquarePen, type LucideIcon } from "lucide-react";
import { Link, useLocation } from "wouter";

import { t } from "@/i18n";
import { useMe } from "@/session/me";
import { Logo } from "@/ui/Logo";

import { AccountMenu } from "./AccountMenu";
import { ConversationList } from "./ConversationList";
import classes from "./Sidebar.module.css";

export function Sidebar() {
  const me = useMe();
  return (
    <Stack h="100%" gap={0}>
      <Box px="md" py={14}>
        <Logo />
      </Box>
      <Stack gap={1} px="xs">
        <Place href="/" covers={/^\/$/} icon={SquarePen} label={t("New chat")} />
        <Place
          href="/collections"
          covers={/^\/(collections|documents)/}
          icon={Library}
          label={t("Collections")}
        />
        <Place href="/tasks" covers={/^\/tasks/} icon={ListChecks} label={t("Tasks")} />
        {me.role === "admin" && (
          <Place href="/admin" covers={/^\/admin/} icon={Settings} label={t("Admin")} />
        )}
      </Stack>
      <ConversationList />
      <AccountMenu />
    </Stack>
  );
}

function Place({
  href,
  covers,
  icon: Icon,
  label,
}: {
  href: string;
  covers: RegExp;
  icon: LucideIcon;
  label: string;
}) {
  const [location] = useLocation();
  return (
    <div className={classes.row}>
      <Link href={href} aria-current={covers.test(location) ? "page" : undefined}>
        <Icon />
        <span>{label}</span>
      </Link>
    </div>
  );
}
