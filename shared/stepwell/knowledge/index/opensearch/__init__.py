"""The back end for collections that outgrow one worker: any OpenSearch cluster, or Serverless."""
