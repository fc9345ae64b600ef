//! The effects that the table gives to git, forges, containers, clusters and clouds.

use callgate_model::program::CommandEffect;

use super::effects::each_meaning;

pub fn assert_effect(expected: Option<CommandEffect>, lines: &[&str]) {
    let effect = |line: &str| each_meaning(line, None, |meaning| meaning.effect())[0];
    let found = lines.iter().map(|line| (line, effect(line)));
    let wrong: Vec<_> = found.filter(|(_, effect)| *effect != expected).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn forms_that_read() {
    let lines = [
        "git status -sb",
        "git -C lib --no-pager log --oneline -5",
        "git branch -avv",
        "git branch --list 'fix/*'",
        "git branch --contains HEAD",
        "git tag -l 'v*'",
        "git config user.name",
        "git config --get-regexp alias. x",
        "git stash list",
        "git remote -v",
        "git fetch --prune origin",
        "git clean -fdn",
        "git rev-parse --git-dir",
        "git grep -c TODO",
        "git reflog main",
        "git apply --check a.patch",
        "gh pr view 4 --json title -q .title",
        "gh api repos/a/b/pulls --paginate",
        "gh api -X GET search/issues -f q=bug",
        "gh api graphql -f query='{ viewer { login } }' -F first=3",
        "gh auth status",
        "docker container ls -al",
        "docker inspect -f '{{.State.Status}}' web",
        "docker image inspect shop",
        "docker-compose logs -f web",
        "docker compose config --services",
        "kubectl get secrets",
        "kubectl get secrets -o name",
        "kubectl -n shop get pods -oyaml",
        "kubectl config view --minify",
        "kubectl delete pod a --dry-run=client",
        "helm upgrade shop ./chart --dry-run",
        "terraform output",
        "terraform fmt -check -recursive",
        "aws --region a ec2 describe-instances --filters Name=a",
        "aws ssm get-parameter --name a",
        "aws s3 rm s3://a/b --dryrun",
        "gcloud beta compute instances list --filter a",
        "az storage account show -n a",
    ];
    assert_effect(Some(CommandEffect::Read), &lines);
}

#[test]
fn forms_that_write() {
    let lines = [
        "git branch topic",
        "git branch -d topic",
        "git tag v1",
        "git config user.name a",
        "git config --unset user.name",
        "git stash",
        "git checkout main",
        "git checkout -b topic main",
        "git restore --staged a",
        "git fetch origin main:main",
        "git diff --output=a",
        "git remote add a b",
        "gh api repos/a/b/issues -f title=a",
        "gh api --method PATCH repos/a/b",
        "gh api graphql -f query='mutation { a }' -f b=c",
        "docker compose down",
        "kubectl apply -f a.yaml",
        "helm upgrade shop ./chart --dry-run=none",
        "helm template ./chart --post-renderer ./a",
        "terraform fmt",
        "terraform plan",
        "aws s3 cp s3://a/b c",
        "aws s3api get-object --bucket a --key b c",
        "gcloud run deploy list",
        "gcloud scheduler jobs run list",
    ];
    assert_effect(Some(CommandEffect::Write), &lines);
}

#[test]
fn forms_that_destroy() {
    let lines = [
        "git branch -D topic",
        "git branch --delete --force topic",
        "git checkout -- .",
        "git checkout HEAD a",
        "git restore a",
        "git restore --staged --worktree a",
        "git stash clear",
        "git push origin :topic",
        "git push origin +topic",
        "gh api -XDELETE repos/a/b",
        "docker container rm web",
        "docker compose down --volumes",
        "kubectl delete pod a --dry-run=none",
        "helm un shop",
        "terraform apply -destroy",
        "terragrunt run-all destroy",
        "aws s3 sync a s3://b --delete",
        "aws s3 rb s3://a",
        "gcloud compute instances delete list",
        "az group delete -n list",
    ];
    assert_effect(Some(CommandEffect::Destroy), &lines);
}

#[test]
fn forms_that_print_credentials() {
    let lines = [
        "git credential fill",
        "gh auth token",
        "gh auth status --show-token",
        "docker inspect --format '{{.Config.Env}}' web",
        "kubectl get secret a -o yaml",
        "kubectl get cm,secrets -ojsonpath={.items}",
        "kubectl config view --raw",
        "kubectl create token a",
        "oc whoami -t",
        "terraform output -raw password",
        "terraform state pull",
        "pulumi stack output --show-secrets",
        "aws secretsmanager get-secret-value --secret-id a",
        "aws ecr get-login-password",
        "aws sts get-session-token",
        "aws ssm get-parameter --name a --with-decryption",
        "gcloud auth application-default print-access-token",
        "gcloud secrets versions access latest --secret a",
        "az keyvault secret show -n a",
        "az storage account keys list -n a",
    ];
    assert_effect(Some(CommandEffect::Secret), &lines);
}

#[test]
fn forms_that_could_do_anything() {
    let lines = [
        "git -c core.hooksPath=a fetch",
        "git log -p --ext-diff",
        "git my-alias",
        "git branch $NAME",
        "gh api graphql -F query=@a.graphql",
        "gh api graphql -f query=\"$QUERY\"",
        "docker inspect web",
        "docker compose config",
        "kubectl --kubeconfig a get pods",
        "kubectl get --raw /api",
        "helm get values shop",
        "aws lambda get-function --function-name a",
        "gcloud compute instances frob list",
    ];
    assert_effect(None, &lines);
}
