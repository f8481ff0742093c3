# docs/reference/hosting.md says how to run it, for one person or for a class.
FROM python:3.13-slim

# Hugging Face Spaces runs every container as user 1000.
RUN useradd --create-home --uid 1000 rtm && install -d -o rtm -m 700 /data
USER rtm
WORKDIR /home/rtm
ENV PATH=/home/rtm/venv/bin:$PATH
ENV RTM_EXPLORER_WORKSPACE=/data/workspace
ENV HF_HOME=/data/models

COPY --chown=rtm . source
RUN python -m venv venv
RUN pip install --no-cache-dir ./source
# Compiling the kernels now spares each new container the wait.
RUN python -m rtm_explorer.server.warmup

VOLUME /data
EXPOSE 8501
ENTRYPOINT ["rtm-explorer", "--no-browser", "--address", "0.0.0.0", "--port", "8501"]
