FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml requirements.txt README.md ./
COPY planner planner
COPY predictors predictors
COPY telerehab telerehab
RUN python -m venv /opt/telerehab \
    && /opt/telerehab/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim
COPY --from=build /opt/telerehab /opt/telerehab
RUN useradd --uid 10001 --create-home telerehab
USER 10001
ENV PATH=/opt/telerehab/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TELEREHAB_HOME=/tmp/telerehab \
    TELEREHAB_LISTEN=0.0.0.0:8000
EXPOSE 8000
CMD ["telerehab", "run", "web"]
