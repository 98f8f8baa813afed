# Build from the repository's root: docker build -f infra/Dockerfile -t postern .

FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target,sharing=locked \
    cargo build --release --locked --package postern && cp target/release/postern /postern

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home postern \
    && install --directory --owner postern --group postern /data
COPY --from=build /postern /usr/local/bin/postern
USER 10001:10001
ENV POSTERN_LISTEN=0.0.0.0:8080 POSTERN_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=60s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["postern"]
CMD ["serve"]
