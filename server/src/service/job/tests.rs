use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;

use super::*;
use crate::service::quota::cores;

/// Runs a job of `quota`'s, whose request holds `bytes`.
async fn run<T: Send + 'static, Work: Future<Output = T> + Send + 'static>(
    quota: Arc<TenantQuota>,
    bytes: usize,
    work: impl FnOnce(Job) -> Work,
) -> Result<T, Error> {
    let job = Job::default();
    let (assigned, work) = (job.clone(), work(job.clone()));
    job.run(Box::pin(async move {
        assigned.assign(&quota, bytes).await?;
        Ok(work.await)
    }))
    .await?
}

/// Whether work of this many steps was done on another thread.
async fn moves(quota: &Arc<TenantQuota>, steps: usize) -> bool {
    let work = move |job: Job| async move {
        job.prepare_for(steps).await;
        thread::current().id()
    };
    run(quota.clone(), 0, work).await.unwrap() != thread::current().id()
}

#[tokio::test]
async fn only_small_work_stays_on_the_runtimes_thread() {
    assert!(!moves(&Arc::default(), RUNTIME_STEPS).await);
    assert!(moves(&Arc::default(), RUNTIME_STEPS + 1).await);
}

#[tokio::test]
async fn a_flood_of_quick_budgets_gets_no_more_of_the_runtime_than_usual_calls_would() {
    let (flooding, usual) = (Arc::default(), Arc::default());
    let mut steps_on_runtime = 0;
    for _ in 0..1000 {
        if !moves(&flooding, RUNTIME_STEPS).await {
            steps_on_runtime += RUNTIME_STEPS;
        }
        assert!(!moves(&usual, USUAL_STEPS).await);
    }
    assert!(steps_on_runtime < 1000 * USUAL_STEPS * 5 / 4, "{steps_on_runtime}");

    for _ in 0..100 {
        moves(&flooding, 1).await;
    }
    assert!(!moves(&flooding, 1).await);
}

#[tokio::test]
async fn work_that_waits_is_resumed() {
    let work = |job: Job| async move {
        job.move_aside().await;
        tokio::time::sleep(Duration::from_millis(5)).await;
        7
    };
    assert_eq!(run(Arc::default(), 0, work).await.unwrap(), 7);
}

#[tokio::test]
async fn a_panic_fails_its_own_job_alone() {
    let quota = Arc::<TenantQuota>::default();
    for steps in [0, RUNTIME_STEPS + 1].repeat(8 * cores() + 1) {
        let work = |job: Job| async move {
            job.prepare_for(steps).await;
            panic!("a bug")
        };
        let failed: Result<(), _> = run(quota.clone(), 0, work).await;
        assert_eq!(failed.unwrap_err().kind, ErrorKind::Internal);
    }
    assert!(moves(&quota, RUNTIME_STEPS + 1).await);
}

#[tokio::test]
async fn dropping_a_job_stops_its_budget() {
    let quota = Arc::<TenantQuota>::default();
    let ((started, has_started), (ended, has_ended)) = (oneshot::channel(), oneshot::channel());
    let running = tokio::spawn(run(quota.clone(), 0, |job| async move {
        let full = job.full_budget(&quota, Budget::for_request()).await.unwrap();
        started.send(()).unwrap();
        while full.budget.charge(0).is_ok() {
            thread::yield_now();
        }
        ended.send(job.stop_if_cancelled()).unwrap();
    }));
    has_started.await.unwrap();
    running.abort();
    assert_eq!(has_ended.await.unwrap().unwrap_err().kind, ErrorKind::Cancelled);
}

#[tokio::test]
async fn a_tenant_that_fills_its_quota_holds_up_no_other_nor_its_own_quick_calls() {
    let greedy = Arc::<TenantQuota>::default();
    let mut releases = Vec::new();
    for _ in 0..64 {
        let ((release, released), quota) = (mpsc::channel::<()>(), greedy.clone());
        tokio::spawn(run(greedy.clone(), 4 << 20, |job| async move {
            let _full = job.full_budget(&quota, Budget::for_request()).await;
            released.recv()
        }));
        releases.push(release);
    }
    while greedy.has_room_for(1) {
        tokio::task::yield_now().await;
    }

    assert!(moves(&Arc::default(), RUNTIME_STEPS + 1).await);
    assert!(!moves(&greedy, 1).await);
    assert!(moves(&greedy, RUNTIME_STEPS + 1).await);
    greedy.add_debt(usize::MAX / 2);
    let refused = run(greedy, 0, |_| async {}).await;
    assert_eq!(refused.unwrap_err().kind, ErrorKind::ResourceExhausted);
}
