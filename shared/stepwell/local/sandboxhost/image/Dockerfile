# The sandbox for machines without bubblewrap. Stepwell mounts its own program when it runs one.
FROM python:3.13-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends fonts-noto-cjk \
 && rm -rf /var/lib/apt/lists/* \
 && pip install --no-cache-dir ipython matplotlib openpyxl pandas pypdfium2 python-docx python-pptx
