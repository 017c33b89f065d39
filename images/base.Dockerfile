# What every container of a farm runs on. `judgefarm image` assembles the context.
# The docker SDK uses the classic builder, so there is no BuildKit syntax here.
ARG BASE
FROM ${BASE}

# curl is for a health check. Node needs libatomic, and Chrome crashes where it finds no font.
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates curl fonts-liberation git libatomic1 python3 python3-venv redis-server \
    && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/judgefarm/venv/bin:$PATH \
    JUDGEFARM_CACHE=/opt/judgefarm/cache \
    CHROME_PATH=/opt/judgefarm/browser
WORKDIR /opt/judgefarm

# Playwright carries Node.
COPY requirements.txt constraints.txt ./
RUN python3 -m venv venv \
    && pip install --no-cache-dir --disable-pip-version-check -r requirements.txt -c constraints.txt

ARG PLAYWRIGHT_DOWNLOAD_HOST
COPY install-browser.sh ./
RUN sh install-browser.sh && rm -rf /var/lib/apt/lists/*

COPY harness harness
RUN echo /opt/judgefarm/harness >"$(python -c 'import site; print(site.getsitepackages()[0])')/judgefarm.pth" \
    && python -m compileall -q harness \
    && printf '#!/bin/sh\nexec python -P -m judgefarm "$@"\n' >venv/bin/judgefarm \
    && chmod +x venv/bin/judgefarm \
    && useradd --uid 10001 --home-dir /tmp --no-create-home judge \
    && install -d -o judge /var/lib/judgefarm

LABEL judgefarm.image=base
ENV HOME=/tmp
USER 10001
WORKDIR /var/lib/judgefarm
CMD ["judgefarm", "--help"]
