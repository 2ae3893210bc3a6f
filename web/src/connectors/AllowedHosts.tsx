import { Textarea } from "@mantine/core";
import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, body } from "@/api/client";
import { t } from "@/i18n";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Section } from "@/ui/Section";

const hostsQuery = queryOptions({
  queryKey: ["allowed hosts"],
  queryFn: () => body(api.GET("/api/allowed-hosts")),
});

export default function AllowedHosts() {
  return (
    <Section
      title={t("Allowed hosts")}
      description={t(
        "Stepwell fetches nothing from this machine or a private network, except from these hosts. Every user's agent, webhooks and MCP servers can reach what you list.",
      )}
    >
      <Loaded query={useQuery(hostsQuery)}>{({ hosts }) => <HostsForm hosts={hosts} />}</Loaded>
    </Section>
  );
}

function HostsForm({ hosts }: { hosts: readonly string[] }) {
  const [text, setText] = useState(hosts.join("\n"));
  const saving = useMutation({
    mutationFn: () =>
      api.PUT("/api/allowed-hosts", { body: { hosts: text.split(/[\s,]+/).filter(Boolean) } }),
    meta: { refreshes: [hostsQuery.queryKey], success: t("Saved"), showsError: true },
  });
  return (
    <Form saving={saving} onSubmit={saving.mutate}>
      <Textarea
        label={t("Hosts, one on each line")}
        description={t("With no port, every port of that host is allowed.")}
        placeholder={"wiki.corp\n10.0.4.7:8080\n*.intranet.example"}
        spellCheck={false}
        autosize
        minRows={5}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Form>
  );
}
