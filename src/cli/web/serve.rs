//! `dobutsu serve`.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Context as _;
use axum::Router;
use axum::http::StatusCode;
use axum::middleware::{from_fn_with_state, map_response};
use dobutsu_solver::report::Listening;
use tokio::net::TcpListener;

use super::service::Service;
use super::tables::Tables;
use super::transport::failure::Failure;
use super::transport::{connections, guard};
use super::{api, assets, page};
use crate::cli::common::Context;
use crate::cli::common::exit::BadInput;
use crate::cli::common::output::{note, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8078)]
    port: u16,

    /// The IP address to listen on; any but loopback lets other machines in, with no password
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let tables = Tables::new(context.clone())?;
        let service = Service::start(tables.clone())?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .context("cannot start the server")?;
        runtime.block_on(async {
            let wanted = SocketAddr::new(self.bind, self.port);
            let listener = TcpListener::bind(wanted).await.map_err(|e| cannot_listen(wanted, e))?;
            let address = listener.local_addr()?;
            announce(context, address)?;
            if tables.boards().is_empty() {
                let solve = tables.solve_command(tables.usual_board())?;
                note(format_args!(
                    "There is no table yet. The page will notice when {solve} starts."
                ));
            }
            connections::serve(listener, routes(service, address.ip())).await;
            Ok(())
        })
    }
}

fn routes(service: Service, bound: IpAddr) -> Router {
    Router::new()
        .nest("/api", api::routes())
        .nest("/page", page::routes())
        .merge(assets::routes())
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is no such page"))
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "use a method that `Allow` lists")
        })
        .layer(from_fn_with_state(bound, guard::admit))
        .layer(map_response(guard::add_headers))
        .with_state(Arc::new(service))
}

fn cannot_listen(address: SocketAddr, cause: io::Error) -> anyhow::Error {
    let problem = format!("cannot listen on {address}: {cause}");
    match cause.kind() {
        ErrorKind::AddrNotAvailable => {
            BadInput(format!("{problem}; give --bind an address of this machine")).into()
        }
        _ => anyhow::anyhow!("{problem}; choose another --port, or 0 for any free one"),
    }
}

fn announce(context: &Context, mut address: SocketAddr) -> anyhow::Result<()> {
    let bound = address.ip();
    // Not every browser opens the address that means "all interfaces".
    if bound.is_unspecified() {
        address.set_ip(match bound {
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let listening = Listening::from(address);
    if context.json {
        print_json(&listening)?;
    } else {
        print(|out| writeln!(out, "Serving {} (Ctrl-C stops)", listening.url))?;
    }
    if !guard::is_loopback(bound) {
        note(format_args!("Listening on {bound}: anyone who can reach this machine can use it."));
    }
    Ok(())
}
