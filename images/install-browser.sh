# Leaves a browser at $CHROME_PATH: Playwright's pinned Chrome for Testing, or else the distribution's.
set -eu
export PLAYWRIGHT_BROWSERS_PATH=/opt/judgefarm/browsers PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT=10000

if playwright install --only-shell chromium; then
    playwright install-deps chromium-headless-shell
    browser=$(find "$PLAYWRIGHT_BROWSERS_PATH" -type f \( -name chrome-headless-shell -o -name headless_shell \))
else
    apt-get update
    apt-get install -y --no-install-recommends chromium-headless-shell
    browser=$(command -v chromium-headless-shell)
    echo "Chrome for Testing could not be downloaded" >/opt/judgefarm/browser-note
fi
ln -s "$browser" "$CHROME_PATH"
"$CHROME_PATH" --version
