### A language model wrote this translation. No native speaker has checked it.

## The title, and the scenes

onigokko = 鬼ごっこ
tagline = 夜明けまで、五つの灯籠を守れ
keep-shrine = 神社を守る
keep-terraces = 山寺を守る
keep-bridge = 祭りの橋を守る
endless-night = 終わらない夜
difficulty = 難易度
shrine = 神社
terraces = 山寺
bridge = 祭りの橋
one-oni = 鬼一匹
toy-car = おもちゃの車
circuit = サーキット
spirits = 人魂
course = 練習コース
garden = 庭
workshop = 工房
storehouse = 蔵
throw = 投げる
recall = 呼び戻す
drive = 運転
steer-left = 左へ曲がる
steer-right = 右へ曲がる
reverse = 後退
accelerate = 前進
bring-back = 元に戻す
put-away = 片づける
bell = 鈴
swap = 玉の切り替え

## Boards and banners

gather = 人魂集め
gather-on-the-table = 箱庭で人魂が待っている
gather-anywhere = 今のうちに人魂を集めよう
coming = 来るぞ
keep-lanterns = 灯籠の火を守れ
keep-lights = 明かりを守れ
sunrise = 夜明け
practice = 稽古
watch = { $count ->
        [1] 一の刻
        [2] 二の刻
        [3] 三の刻
       *[other] 第{ $count }の刻
    }
last-watch = 最後の刻
endless-watch = 終わらない夜 第{ $count }の刻
oni-left = 鬼 { $count }匹
foes-left = 残り { $count }
streak = { $count }連続
chief = 鬼の大将
chief-comes = わしの前で火を灯すのは誰だ
last-word = 夜明けはくれてやる。来年を待っておれ！
mountain-chief = 雪の王
mountain-chief-comes = じっとしておれ。埋めてやる
mountain-last-word = 今は溶けよう。雪はまた降るぞ！
festival-chief = 雷太鼓の鬼
festival-chief-comes = それが花火か。わしのを見ろ！
festival-last-word = 見事な大詰め！また来年だ
race-start = 線を越えてスタート
race-last = 前の周
race-best = 最速

## The fortune slip

reading-great_blessing = だいきち
reading-blessing = きち
reading-small_blessing = しょうきち
reading-late_blessing = すえきち
reading-curse = きょう
rank-great_blessing = 大吉
rank-blessing = 吉
rank-small_blessing = 小吉
rank-late_blessing = 末吉
rank-curse = 凶
saying-great_blessing = 火はひとつも揺るがず。
saying-blessing = 鬼は外、福は内。
saying-small_blessing = 小さな火も、なお消えず。
saying-late_blessing = 七転び八起き。
saying-curse = 最後の灯籠が消えた。
saying-lost = 夜は守れなかった。
rank-endless = 第{ $count }の刻
your-best = 自己ベスト
hold-for-endless = { $control }長押しで終わらない夜へ
from-foes = 退治
from-streak = 連続命中
from-head_shot = 頭に命中
from-swing = 腕で投げた
from-combo = まとめ倒し
from-timing = 見切り
from-return = 投げ返し
from-spirits = 人魂の奉納
from-lanterns = 守った灯籠
from-stunts = ジャンプとドリフト

## Words that rise

bonus-head = 頭に命中 +{ $count }
bonus-combo = まとめ倒し +{ $count }
bonus-timing = 見切り +{ $count }
bonus-return = 投げ返し +{ $count }
bonus-altar = 奉納 +{ $count }
bonus-stunt = 曲乗り +{ $count }
stolen = { $count }個盗まれた
out = 消えた
escaped = 逃げられた
too-soon = 早すぎる
caught-it = 離して投げ返せ
lent-plain = 力なし
lent-tanuki = 狸：列をなぎ倒す
lent-crow = 烏：まっすぐ飛ぶ
lent-ghost = 幽霊：盾をすり抜ける
delivered-plain = 霊玉 +{ $count }
delivered-tanuki = 狸の玉 +{ $count }
delivered-crow = 烏の玉 +{ $count }
delivered-ghost = 幽霊の玉 +{ $count }
balls-plain = 霊玉 { $count }
balls-tanuki = 狸 { $count }
balls-crow = 烏 { $count }
balls-ghost = 幽霊 { $count }

## Charms

charm-swift = 疾風
charm-heavy = 剛力
charm-keen = 心眼
charm-bounty = 豊穣
charm-chime = 鈴音
charm-ember = 残り火
charm-mist = 霞
charm-thrift = 倹約
charm-daring = 豪胆
does-swift =
    弱い玉が
    早く戻る
does-heavy =
    霊玉の
    威力が増す
does-keen =
    頭に
    当てやすい
does-bounty =
    人魂が
    玉を多く生む
does-chime =
    鈴が長く鳴り
    強く弾く
does-ember =
    灯籠がもう
    ひとつ灯る
does-mist =
    鬼の足が
    遅くなる
does-thrift =
    頭に当てると
    玉が戻る
does-daring =
    鬼は速く
    得点は高く

## Lessons, and the hints under them

lesson-throw-oni = 鬼に投げつけよう
lesson-throw-named = { $name }に投げつけよう
lesson-throw = 投げつけよう
lesson-dodge-oni = 金棒を振り上げたら横へよけよう
lesson-dodge = 攻撃の前に印から出よう
lesson-jump = 衝撃波を跳び越えよう
hint-jump-for-real = その場で跳ぶか、{ $how }
lesson-bell = 近づいたら鈴を鳴らそう
lesson-guard-lantern = 灯籠が狙われている
lesson-guard = 明かりが狙われている
hint-guard = 叩かれる前に倒そう
lesson-shield = 盾を壊そう
hint-shield-ghost = 幽霊の玉ならすり抜ける
hint-shield = 後ろから当ててもよい
lesson-drive-car = おもちゃの車を走らせよう
lesson-drive-named = { $name }を走らせよう
lesson-drive = 走らせよう
hint-drive =
    { $how }
    呼び戻す：{ $recall }
lesson-catch = 人魂に車をぶつけて捕まえよう
hint-catch = 人魂は手や視線から逃げる
lesson-deliver = 賽銭箱へ届けよう
hint-deliver = 人魂は霊玉に変わる
lesson-lend = 生き物にぶつかってみよう
hint-lend = 積み荷にその力が宿る
lesson-duck = 横なぎだ、かがめ！
hint-duck = 輪より低くかがむか、輪の外へ
lesson-return = 火の玉を受け止めて投げ返そう
hint-return-hand = { $control }を引いたまま、手を差し出す
hint-return-gaze = 火の玉を見ながら{ $control }を押し続ける
lesson-parry = 金棒が落ちる瞬間に鈴で弾こう
lesson-head = 頭を狙おう
hint-head = 威力が増す。続けて当てれば得点も増す
lesson-belt = 玉を選ぼう
hint-belt-hand = 腰の帯から手に取る
hint-belt = { $control }で次の種類へ
lesson-charm = お守りをひとつ選ぼう
hint-charm = 狙って{ $control }
lesson-ready = 準備ができたら銅鑼を打とう
hint-ready = すぐに次の刻が始まる
lesson-arrange = 坂や柵は動かせる
lesson-barrage = ぎざぎざの印から離れよう
lesson-refill = 玉切れだ。車で人魂を捕まえよう
lesson-stunt = 積んだままジャンプしよう
hint-stunt = ジャンプすると玉が増える
lesson-dedicate = 満載なら小さな社にも奉納できる
hint-dedicate = 玉のかわりに得点になる

## The words of built-in scenes

scene-car =
    車を走らせよう
    矢印を押すか
    スティックを倒す
scene-course =
    溝を跳び越えて
    的に当てよう
scene-workshop =
    手を伸ばすか狙って
    グリップを握る
    （E または RB）
scene-spirits =
    赤は追いかけ
    青は逃げる
    鈴を鳴らそう！
scene-drawer =
    鍵は
    引き出しの中
scene-garden =
    水を渡るのは誰？
    壁を抜けるのは誰？
scene-locked-in =
    閉じ込められた。残りは三分。
    鍵はこの部屋にあるはずだ。
scene-lock-turns = 錠が回った。戸を開けよう。
scene-counterweight =
    昇降台には重りが要る。
    秤に俵を三つ載せよう。
scene-hoist = 昇降台が動いた。乗って二階へ。
scene-mallet = 打ち出の小槌だ！ これで太鼓を打とう。
scene-great-door = 大戸が開いていく。
scene-minute = 残り一分。
scene-fifteen = 残り十五秒。
scene-daylight = 日の光の下へ出た。
scene-another-night = 蔵でもう一晩過ごすことになった。

## How to use the game's controls. Each completes a line such as "Throw: …"

control-alone = { $control }
how-throw-hands = { $control }を引き、振るか狙って離す
how-attack-hands = { $side }手を振る、または{ $control }
how-drive-hands = { $control }を握り、{ $side }スティックで操縦
how-throw-pointer = { $control }を押し、振るか狙って離す
how-attack-pointer = 手を振る、またはパネルの「{ $control }」
how-drive-pointer = 手元のパネルの矢印
how-recall-pointer = パネルの「呼び戻す」
how-throw-gamepad = 相手を見て{ $control }を押す
how-drive-gamepad = 十字キー、または{ $control }を押しながら左スティック

## Captions of warning sounds, by the name of the cue

sound-growl = 鬼のうなり声
sound-jeer = 鬼の笑い声
sound-roar = 大鬼の雄叫び
sound-stomp = 地響き
sound-fireball = 風を切る音
sound-lantern-out = 灯籠の火が消える
sound-steal = 人魂に玉を盗まれた
sound-gong = 銅鑼の音

tag = 鬼ごっこ
tag-round = 第{ $count }回
tag-balls = 玉 { $count }
tag-find = 鬼の中に人がひとりいる
tag-find-how = 見ると鬼は止まる。動きのあやしい鬼に当てよう
tag-hide = 鬼にまぎれて灯を消そう
tag-hide-how = 光の中ではみんなと同じく止まろう。しのび寄って打ってもよい
tag-controls = 振る: { $swing }    走る: { $run } 長押し
tag-won = あなたの勝ち
tag-lost = あなたの負け
tag-caught = にせ鬼が見つかった
tag-dawn = 灯は夜明けまでもった
tag-tagged = 探し手がつかまった
tag-darkness = 灯がすべて消えた
tag-tally = あなた { $own }勝、相手 { $other }勝
tag-swap = 場所を交代して { $control } を長押し
tag-again = { $control } を長押しでもう一回
players-balls = プレイヤーの玉: { $count }
together-catch = 青い人魂を集めよう
together-deliver = ジャンプ台を跳んで箱へ届けよう
together-stick = 運転: 左スティック    もどす: { $recall }
together-keys = 運転: 移動キー    もどす: { $recall }
