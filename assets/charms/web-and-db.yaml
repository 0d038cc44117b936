description: A web page related to its database.
bundle: kubernetes
applications:
  web:
    charm: ./web
    scale: 1
  db:
    charm: ./db
    scale: 1
relations:
  - [web:database, db:database]
