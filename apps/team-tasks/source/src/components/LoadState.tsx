interface Props {
  what: string;
  error: string | null;
  onRetry: () => void;
}

/** Stands in for content that is still loading, or that failed to load. */
export function LoadState({ what, error, onRetry }: Props) {
  if (!error)
    return (
      <p className="notice" role="status">
        Loading {what}…
      </p>
    );

  return (
    <div className="notice" role="alert">
      <p className="error">
        Could not load {what}. {error}
      </p>
      <button className="button" onClick={onRetry}>
        Try again
      </button>
    </div>
  );
}
