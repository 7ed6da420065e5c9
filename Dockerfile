FROM node:22-slim AS sources
WORKDIR /source
COPY . .
RUN npm --prefix web/graphiql ci --no-audit --no-fund \
    && npm --prefix web/console ci --no-audit --no-fund \
    && npm --prefix web/console run build \
    && rm -rf web/console/node_modules

FROM python:3.11-slim AS build
WORKDIR /source
# Extras of pyproject.toml, such as "local,embeddings".
ARG EXTRAS=""
COPY --from=sources /source .
RUN python -m venv /opt/redraft \
    && /opt/redraft/bin/pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home --home-dir /data redraft && chmod 700 /data
COPY --from=build /opt/redraft /opt/redraft
ENV PATH="/opt/redraft/bin:$PATH" REDRAFT_HOME=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["redraft"]
CMD ["serve", "--host", "0.0.0.0"]
