# One app's layer: its locked dependencies and its mock API. Judges and tasks come from the server.
ARG BASE
FROM ${BASE}

USER root
COPY app /opt/judgefarm/app
RUN HOME=/root python -m judgefarm.toolchain.image && rm -rf /root/.npm

ARG IMAGE
LABEL judgefarm.image=app
ENV JUDGEFARM_IMAGE=${IMAGE}
USER 10001
CMD ["judgefarm", "worker"]
