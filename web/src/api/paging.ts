import { infiniteQueryOptions, type InfiniteData, type QueryKey } from "@tanstack/react-query";

export interface Page<T> {
  items: readonly T[];
  next?: string | null;
}

type PageReader<T> = (cursor: string | undefined) => Promise<Page<T>>;

/** A list that is read a page at a time, as the user asks for more. */
export function paged<T>(queryKey: QueryKey, read: PageReader<T>) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => readNonEmpty(read, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
    select: itemsOf<T>,
  });
}

/** The whole of a list that is known to be short. */
export async function everything<T>(read: PageReader<T>): Promise<T[]> {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor);
  return items;
}

/** A filtered page can be empty and still have a next. */
async function readNonEmpty<T>(read: PageReader<T>, cursor: string | undefined): Promise<Page<T>> {
  let page = await read(cursor);
  while (!page.items.length && page.next) page = await read(page.next);
  return page;
}

function itemsOf<T>(data: InfiniteData<Page<T>>): T[] {
  return data.pages.flatMap((page) => page.items);
}
