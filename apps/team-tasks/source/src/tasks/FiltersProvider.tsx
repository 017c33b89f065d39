import { createContext, use, useState, type ReactNode } from "react";
import { DEFAULT_FILTERS, type Filters } from "./filters";

const FiltersContext = createContext<[Filters, (changes: Partial<Filters>) => void] | null>(null);

export function useFilters() {
  return use(FiltersContext)!;
}

/** Sits above the pages, so that the list is as it was left after a visit to a task. */
export function FiltersProvider({ children }: { children: ReactNode }) {
  const [filters, setFilters] = useState(DEFAULT_FILTERS);

  function changeFilters(changes: Partial<Filters>) {
    setFilters((current) => ({ ...current, ...changes }));
  }

  return <FiltersContext value={[filters, changeFilters]}>{children}</FiltersContext>;
}
