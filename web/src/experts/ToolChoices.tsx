import { Checkbox, Group, NativeSelect, Stack, Switch } from "@mantine/core";

import { t } from "@/i18n";
import { Fold } from "@/ui/Fold";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

import type { Outline } from "./api";
import { useTools } from "./choices";
import type { FieldsProps } from "./Editor";

type Permission = Outline["permissions"][string];

export function permissionLabels(): Record<Permission, string> {
  return { allow: t("Runs freely"), ask: t("Asks first"), deny: t("Never runs") };
}

export function ToolChoices({ outline, change }: FieldsProps) {
  const tools = useTools();
  const all = (
    <Switch
      label={t("All tools")}
      checked={outline.tools === null}
      onChange={({ target }) => change({ tools: target.checked ? null : [] })}
    />
  );
  const rows = (
    <Loaded query={tools}>
      {(known) => {
        const named = [...(outline.tools ?? []), ...Object.keys(outline.permissions)];
        const names = new Set([...known.map(({ name }) => name), ...named]);
        return (
          <Stack gap="xs">
            {[...names].map((name) => (
              <ToolRow
                key={name}
                name={name}
                description={known.find((tool) => tool.name === name)?.description}
                outline={outline}
                change={change}
              />
            ))}
          </Stack>
        );
      }}
    </Loaded>
  );
  return (
    <Section
      title={t("Tools")}
      description={t(
        "Others who use it still get the usual approvals, and an admin's stricter setting holds.",
      )}
      action={all}
    >
      {outline.tools ? rows : <Fold label={t("Permission for each tool")}>{rows}</Fold>}
    </Section>
  );
}

function ToolRow({
  name,
  description,
  outline,
  change,
}: FieldsProps & { name: string; description?: string }) {
  const { tools, permissions, skills } = outline;
  const implied = !tools || (name === "load_skill" && tools.length > 0 && skills.length > 0);
  const offered = implied || tools.includes(name);
  const otherTools = tools?.filter((each) => each !== name) ?? [];
  const others = Object.fromEntries(Object.entries(permissions).filter(([key]) => key !== name));
  const levels = Object.entries({ "": t("As usual"), ...permissionLabels() });
  return (
    <Group justify="space-between" wrap="nowrap" align="flex-start">
      <Checkbox
        miw={0}
        style={{ overflowWrap: "anywhere" }}
        label={name}
        description={description?.split(/(?<=\.) /)[0]}
        checked={offered}
        onChange={({ target }) =>
          change({ tools: target.checked ? [...otherTools, name] : otherTools })
        }
        disabled={implied && !tools?.includes(name)}
      />
      <NativeSelect
        size="xs"
        w={120}
        flex="none"
        aria-label={t("Permission for {{name}}", { name })}
        disabled={!offered}
        data={levels.map(([value, label]) => ({ value, label }))}
        value={permissions[name] ?? ""}
        onChange={({ target: { value } }) =>
          change({ permissions: value ? { ...others, [name]: value as Permission } : others })
        }
      />
    </Group>
  );
}
