import { createContext, use } from "react";

/** Opens the pane with this name beside the chat. */
export const OpenPane = createContext<(name: string, subject?: string) => void>(() => {});

export const useOpenPane = () => use(OpenPane);
