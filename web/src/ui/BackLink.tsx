import { Anchor, Group } from "@mantine/core";
import { ChevronLeft } from "lucide-react";
import { Link } from "wouter";

export function BackLink({ href, label }: { href: string; label: string }) {
  return (
    <Anchor component={Link} href={href} size="sm" c="dimmed" w="fit-content">
      <Group gap={2} wrap="nowrap" component="span">
        <ChevronLeft />
        {label}
      </Group>
    </Anchor>
  );
}
