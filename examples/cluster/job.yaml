apiVersion: batch/v1
kind: Job
metadata:
  name: fetch
spec:
  completions: 3
  parallelism: 3
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: fetch
          image: curlimages/curl:8.11.1
          command: [curl, -fsS, "https://downloads.example.com/release.txt"]
