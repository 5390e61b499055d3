# Build from the repository's root: docker build -f deploy/Dockerfile -t nvstream .
FROM python:3.11-slim

RUN useradd --uid 10001 --create-home nvstream && install -d -o nvstream /var/lib/nvstream
RUN --mount=type=bind,target=/source pip install --no-cache-dir --constraint /source/constraints.txt '/source[registry]'

USER 10001
WORKDIR /home/nvstream

ENV NVSTREAM_SNAPSHOTS=/var/lib/nvstream \
    NVSTREAM_WEB_HOST=0.0.0.0 \
    NVSTREAM_WEB_PORT=8080 \
    OMP_NUM_THREADS=1
EXPOSE 8080
ENTRYPOINT ["nvstream"]
CMD ["worker"]
