//! Importing a list from CSV.

use postern_api::{ClientError, Paging};
use serde_json::json;

use crate::support::{App, Tenant, refusal, typed};

const ADA: &str = "123456789012345678";
const BEN: &str = "876543210987654321";

async fn import(tenant: &Tenant<'_>, list: &str, file: Vec<u8>) -> Result<Vec<String>, ClientError> {
    tenant.api.import_list(list, file, &typed(json!({ "platform": "discord" }))).await?;
    let entries = tenant.api.list_entries(list, &Paging::default()).await?.items.into_iter();
    Ok(entries
        .map(|entry| format!("{}{}", entry.id, entry.expires_at.map(|at| format!(" {at}")).unwrap_or_default()))
        .collect())
}

#[tokio::test]
async fn files_are_read_as_people_save_them() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let utf16 = format!("\u{feff}Name\tUser ID\r\nZoë\t{ADA}\r\nBen\t{BEN}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = [
        format!("{ADA}\n{BEN}"),
        format!("\u{feff}id\r\n\"{ADA}\"\r\n\r\n'{BEN}\r\n{ADA}\r\n"),
        format!("sep=;\nMembers of 2026;\n;\nName;Discord ID\n\"Lovelace, Ada\";=\"{ADA}\"\nBen ; {BEN} \n"),
        format!("Subscribers\rdiscord:user:{ADA}\r{BEN}\r"),
        format!("Ada,{ADA}\nBen,{BEN}\n"),
    ];
    for (list, file) in files.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
        let read = import(&tenant, &list.to_string(), file).await.unwrap();
        assert_eq!(read, [ADA, BEN].map(|id| format!("discord:user:{id}")), "file {list}");
    }
    let dated = import(
        &tenant,
        "dated",
        "id,Expires at\ntg:user:1,2099-06-01\ntg:user:2,2099-06-01T02:00:00+02:00\ntg:user:3,".into(),
    );
    assert_eq!(
        dated.await.unwrap(),
        ["tg:user:1 2099-06-01 00:00:00 UTC", "tg:user:2 2099-06-01 00:00:00 UTC", "tg:user:3"]
    );
}

#[tokio::test]
async fn a_doubtful_file_imports_nothing_and_says_why() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (file, cause) in [
        (format!("id\n{ADA}\n1.23457E+17"), "line 3: `1.23457E+17` looks rounded"),
        (format!("id\n{ADA}\n123456789012345000"), "line 3: `123456789012345000` looks rounded"),
        (format!("id,expires\n{ADA},01/02/2099"), "line 2: the expiry `01/02/2099` must be written year first"),
        (format!("id,expires\n{ADA},2001-01-01"), "lies in the past"),
        (format!("{ADA}\nada"), "line 2: `ada` is not an id"),
        (format!("1,{ADA}"), "add a header"),
        ("discord:role:5".to_owned(), "can't send a message"),
        ("id\n".to_owned(), "holds no ids"),
    ] {
        let problem = refusal(import(&tenant, "paid", file.into()).await);
        assert!(problem.code == "import_failed" && problem.detail.contains(cause), "{}", problem.detail);
    }
    assert!(refusal(tenant.api.import_list("paid", ADA.into(), &typed(json!({}))).await).detail.contains("`platform`"));
    assert_eq!(tenant.api.lists().await.unwrap(), []);
}
