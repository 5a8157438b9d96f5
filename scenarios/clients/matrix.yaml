# What the clients of measure-matrix fetch. The script makes site/ and lib.git.
web:
  mirror.example.com:
    /*: {dir: site}
  git.example.com:
    /lib.git/*: {git: lib.git}
s3:
  buckets:
    infra: {objects: {file: hello}}
run:
  timeout: 4m
