const e=require("./cli.js"),t=require("./cli-markdown.js");var n=16e3,r={red:`⛔ `,yellow:`⚠️ `,green:``},i=t=>e.A(t).replace(/\\(?=\|)/g,`\\u{5C}`).replaceAll(`|`,`\\|`),a=e=>`| ${e.join(` | `)} |`;function o({cells:e,details:t,isAlarming:n}){let[r=``,...o]=e.map(i);return a([n?`⚠️ ${r}`:r,...o,t.map(i).join(`<br>`)])}function s({title:t,columns:n,rows:r,notes:i=[]},s){let c=[],l=s;for(let e of r){let t=o(e);if((l-=Buffer.byteLength(t)+1)<0)break;c.push(t)}return[`#### ${t}`,[a(n),a(n.map(()=>`---`)),...c].join(`
`),c.length<r.length&&`**${r.length-c.length} more rows did not fit.** The JSON report has them all.`,i.map(e.A).join(` `)].filter(Boolean).join(`

`)}function c({title:i,result:[a,o],headline:c,tables:l,notices:u}){let d=l.filter(({rows:e})=>e.length>0),f=t.t-n,p=d.map((e,t)=>{let n=s(e,f/(d.length-t));return f-=Buffer.byteLength(n),n}),m=u.slice(-8).map(t=>`<sub>${e.A(t)}</sub>`);return`${[`### Claude Code permissions: ${i}`,`${r[a]}${o}: ${e.A(c)}.`,...p,...m].join(`

`)}
`}var l=48,u=t=>e.k(t).replace(/^`([^`\s:][^`]*)`$/,`$1`);function d({title:t,columns:n,rows:r,isGrouped:i,notes:a=[]},o){let[s,c]=i?[1,`    `]:[0,`  `],d=n.slice(s,-1),f=r.map(({cells:e})=>e.slice(s).map(u)),p=d.map((e,t)=>f.map(e=>e[t]?.length??0).reduce((e,t)=>t>l?e:Math.max(e,t),e.length)),m=(e=[])=>c+e.map((e,t)=>e.padEnd(p[t]??0)).join(`  `).trimEnd(),h=({cells:[t=[]],details:n,isAlarming:r},a)=>[...i&&t.length>0?[`  ${o(`bold`,u(t))}`]:[],r?o(`red`,m(f[a])):m(f[a]),...n.map(t=>`${c}  ${o(`dim`,e.k(t))}`)];return[o(`bold`,t.toUpperCase()),...d.length>1?[o(`cyan`,m(d))]:[],...r.flatMap(h),...a.map(t=>`  ${o(`dim`,`= ${e.k(t)}`)}`)].join(`
`)}function f({result:t,headline:n,tables:r,notices:i},a=!1){let o=e.Lt(a),s=[`${o(...t)}: ${e.k(n)}.`,...i.map(t=>o(`dim`,e.k(t)))];return`${[...r.filter(({rows:e})=>e.length>0).map(e=>d(e,o)),s.join(`
`)].join(`

`)}
`}function p(t,n){return n===`text`?f(t.page(),e.Rt(process.stdout)):n===`markdown`?c(t.page()):t[n]?.()??``}Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return p}});