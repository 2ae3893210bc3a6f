import { Center, Loader } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { api, body } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { t } from "@/i18n";
import { Failure } from "@/ui/Failure";

import { useKey } from "./key";
import { Me } from "./me";
import { SignIn } from "./SignIn";

/** Shows its children to someone whose key is good, and the sign-in form to anyone else. */
export function SignedIn({ children }: { children: ReactNode }) {
  const key = useKey();
  return key ? <Verified key={key}>{children}</Verified> : <SignIn />;
}

function Verified({ children }: { children: ReactNode }) {
  const me = useQuery({ queryKey: ["me"], queryFn: () => body(api.GET("/api/me")) });
  if (hasStatus(me.error, 401)) return <SignIn refusal={me.error?.message} />;
  if (me.data) return <Me value={me.data}>{children}</Me>;
  return (
    <Center h="100dvh" p="md">
      {me.error ? (
        <Failure error={me.error} retry={me.refetch} />
      ) : (
        <Loader role="status" aria-label={t("Loading")} />
      )}
    </Center>
  );
}
